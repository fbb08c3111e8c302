from math import exp

xs = [-2, -1, 1, 2]
labels = [0, 1, 1, 1]
weight, bias, rate = 1.0, 0.0, 0.5
weight_gradient = bias_gradient = 0.0
for i in range(len(xs)):
    score = weight * xs[i] + bias
    chance = 1 / (1 + exp(-score))  # note: The sigmoid turns any score into a chance.
    error = chance - labels[i]
    weight_gradient += error * xs[i] / len(xs)
    bias_gradient += error / len(xs)
weight -= rate * weight_gradient
bias -= rate * bias_gradient
print("RESULT:", [round(weight, 4), round(bias, 4)])
