"""The script's data as last recorded, and finding out how it has changed since."""
