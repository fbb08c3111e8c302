a = [[1, 2, 3], [4, 5, 6]]
b = [[7, 8], [9, 10], [11, 12]]
rows, shared, columns = len(a), len(b), len(b[0])
product = [[0] * columns for _ in range(rows)]
for i in range(rows):
    for j in range(columns):
        total = 0
        for k in range(shared):
            total += a[i][k] * b[k][j]  # note: Along row i of a, and down column j of b.
        product[i][j] = total
print("RESULT:", product)
