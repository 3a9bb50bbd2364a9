# The gray set is the frontier: it widens at B.
root -> A -> B -> C, D
