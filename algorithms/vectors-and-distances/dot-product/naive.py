prices = [3, 5, 2, 4]
amounts = [2, 1, 6, 3]
total = 0
for i in range(len(prices)):
    product = prices[i] * amounts[i]
    total += product
print("RESULT:", total)
