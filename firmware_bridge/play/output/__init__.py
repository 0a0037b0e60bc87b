"""What a match shows, sounds, says and prints."""
