"""Fill a routine's blanks so that it is proved."""
