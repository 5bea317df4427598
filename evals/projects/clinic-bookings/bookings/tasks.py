from celery import shared_task

from .models import Appointment


@shared_task
def mark_reminded(pk):
    Appointment.objects.filter(pk=pk).update(reminded=True)
