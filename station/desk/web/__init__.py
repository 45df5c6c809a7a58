"""The desk on the web: pages for the referee and spectators, a JSON API, and the routes that stations use."""
