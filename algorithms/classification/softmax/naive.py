from math import exp

scores = [2, 1, 4, 3]
largest = max(scores)
weights = []
for score in scores:
    weight = exp(score - largest)  # note: Shifting changes no chance, and stops overflow.
    weights.append(weight)
total = sum(weights)
chances = []
for weight in weights:
    chance = weight / total
    chances.append(round(chance, 4))
print("RESULT:", chances)
