package scans

import "go.mongodb.org/mongo-driver/v2/mongo"

type Store struct{ scans *mongo.Collection }
