services:
  db:
    image: postgres:17
  queue:
    image: redis:7
