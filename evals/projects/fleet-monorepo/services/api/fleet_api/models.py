from pydantic import BaseModel


class Bike(BaseModel):
    charge: float
