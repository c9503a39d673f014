class Derived(dict):
    """A store of indexes and vectors, in memory."""

    def get(self, reading_id, key):
        return super().get((reading_id, key))

    def put(self, reading_id, key, data):
        self[reading_id, key] = data
