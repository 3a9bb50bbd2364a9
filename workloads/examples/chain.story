# A list, and a cycle that nothing reaches.
# Marking frees D and E; reference counting would keep them for ever.
root -> A -> B -> C
D <-> E
