package main

import "google.golang.org/grpc"

func main() {
	defer grpc.NewServer().Stop()
}
