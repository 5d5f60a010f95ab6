// Command c is the SDKs as a C library, which the Python packages also use: BotStrikes' own in the bs_
// functions, and training for every game in the arena_ ones. This builds it,
// and its header beside it:
//
//	go build -buildmode=c-shared -o build/libbotstrikes_agent.so ./sdk/c
package main

//go:generate go run ../internal/abigen

func main() {}
