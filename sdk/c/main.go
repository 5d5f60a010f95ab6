// Command c is the BotStrikes SDK as a C library, which the Python package also uses. This builds
// it, and its header beside it:
//
//	go build -buildmode=c-shared -o build/libbotstrikes_agent.so ./sdk/c
package main

//go:generate go run ../internal/abigen

func main() {}
