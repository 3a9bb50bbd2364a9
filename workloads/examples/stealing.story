# A tree wide enough to share. Try it with --threads 2.
root -> A -> B, C, D
B -> E, F
C -> G
D -> H
