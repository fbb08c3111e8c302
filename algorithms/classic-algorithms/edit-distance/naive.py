source, target = "flaw", "lawn"
rows, columns = len(source) + 1, len(target) + 1
table = [list(range(columns))]
table += [[i] + [0] * len(target) for i in range(1, rows)]
for i in range(1, rows):
    for j in range(1, columns):
        cost = 0 if source[i - 1] == target[j - 1] else 1
        replace = table[i - 1][j - 1] + cost
        delete = table[i - 1][j] + 1
        insert = table[i][j - 1] + 1
        table[i][j] = min(replace, delete, insert)
print("RESULT:", table[-1][-1])
