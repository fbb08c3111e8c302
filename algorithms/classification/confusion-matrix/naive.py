actual = [1, 0, 1, 1, 0, 1, 0, 1]
predicted = [1, 0, 0, 1, 1, 1, 0, 0]
matrix = [[0, 0], [0, 0]]  # note: A row for each true class, a column for each guess.
for truth, guess in zip(actual, predicted):
    matrix[truth][guess] += 1
hits = matrix[1][1]
false_alarms = matrix[0][1]
misses = matrix[1][0]
precision = hits / (hits + false_alarms)
recall = hits / (hits + misses)
print("RESULT:", [matrix, precision, recall])
