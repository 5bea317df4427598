from bookings.models import Appointment


def test_starts_unreminded():
    assert not Appointment().reminded
