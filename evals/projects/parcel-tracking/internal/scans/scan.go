package scans

type Scan struct {
	Parcel string
	Depot  string
}
