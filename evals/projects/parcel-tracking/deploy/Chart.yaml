apiVersion: v2
name: parcel-tracking
version: 0.4.0
