# The program hides C behind the marker. With no barrier, the sweep frees it.
root -> A -> B -> C
D <-> E

scan A        # A is black, and will not be scanned again
store A -> C  # a black object now refers to a white one
cut B -> C    # and the last path from a gray object is gone
