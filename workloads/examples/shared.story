# Two roots share C. It is shaded once, however many references lead to it.
root -> A, B
A, B -> C
D <-> E
