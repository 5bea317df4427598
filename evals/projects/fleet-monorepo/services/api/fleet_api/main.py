from fastapi import FastAPI

from .models import Bike

app = FastAPI()


@app.post("/bikes")
def register(bike: Bike) -> Bike:
    return bike
