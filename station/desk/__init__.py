"""The desk that runs an event: what it stores, who may use it, and how it deals with stations."""
