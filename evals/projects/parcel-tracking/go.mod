module example.com/parcel-tracking

go 1.23

require (
	go.mongodb.org/mongo-driver/v2 v2.0.0
	google.golang.org/grpc v1.68.0
	google.golang.org/protobuf v1.35.0
	golang.org/x/net v0.30.0 // indirect
)
