a = [1, 5, 2, 7]
b = [2, 3, 4, 3]
total = 0
for i in range(len(a)):
    gap = a[i] - b[i]
    total += gap**2
distance = total**0.5
print("RESULT:", distance)
