packages:
  - apps/*
  - packages/*

catalog:
  vue: ^3.5.0
