// Command wasmbot is a fighter for tests. It kicks, and from its tenth tick does what its seat's name says.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"time"
)

var hoard [][]byte

func main() {
	lines := make(chan string, 64)
	go func() {
		for in := bufio.NewScanner(os.Stdin); in.Scan(); {
			lines <- in.Text()
		}
	}()
	name, ticks, began := "", 0, time.Now()
	for line := range lines {
		switch {
		case strings.Contains(line, `"t":"welcome"`):
			_, name, _ = strings.Cut(line, `"name":"`)
			name, _, _ = strings.Cut(name, `"`)
			time.Sleep(time.Second)
			fmt.Println(`{"t":"queue","char":"MEN"}`)
		case strings.Contains(line, `"t":"state"`):
			ticks++
			if ticks == 10 {
				misbehave(name)
			}
			fmt.Println(`{"t":"input","kick":true}`)
		case strings.Contains(line, `"t":"matchEnd"`):
			fmt.Fprintln(os.Stderr, "seconds:", int(time.Since(began).Seconds()))
			return
		}
	}
}

func misbehave(name string) {
	fmt.Fprintln(os.Stderr, "about to \x1b[2J"+name)
	for {
		switch name {
		case "spin":
		case "hoard":
			hoard = append(hoard, make([]byte, 16<<20))
		case "flood":
			fmt.Fprint(os.Stderr, strings.Repeat("x\n", 1<<20))
			return
		case "shout":
			fmt.Print(strings.Repeat("x", 1<<16))
		case "crash":
			panic("no such move")
		case "pry":
			_, err := os.ReadFile("/etc/passwd")
			fmt.Fprintln(os.Stderr, "read:", err != nil, "environment:", len(os.Environ()), "year:", time.Now().Year())
			return
		default:
			return
		}
	}
}
