"""What files and programs send to be booked: hands, slips and counts."""
