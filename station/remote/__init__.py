"""A phone as the station's remote: what it is shown, what it may ask for, and the routes and page that carry both."""
