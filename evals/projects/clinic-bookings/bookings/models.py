from django.db import models


class Appointment(models.Model):
    starts = models.DateTimeField()
    reminded = models.BooleanField(default=False)
