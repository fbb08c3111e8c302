a = [1, 2, 0, 2]
b = [2, 4, 4, 0]
dot = squares_a = squares_b = 0
for i in range(len(a)):
    product = a[i] * b[i]
    dot += product
    squares_a += a[i] ** 2
    squares_b += b[i] ** 2
length_a = squares_a**0.5
length_b = squares_b**0.5
similarity = dot / (length_a * length_b)
print("RESULT:", similarity)
