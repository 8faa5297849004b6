"""Cards as pictures: SVG faces, sheets to print, and runs that play in a browser."""
