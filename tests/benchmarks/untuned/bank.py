"""A simulation, with dataclasses, exceptions and printing."""

import random
import sys
from dataclasses import dataclass, field


@dataclass
class Account:
    number: int
    balance: float = 100.0
    history: list = field(default_factory=list)

    def withdraw(self, amount):
        if amount > self.balance:
            raise ValueError("overdrawn")
        self.balance -= amount
        self.history.append(-amount)


size = int(sys.argv[1]) if len(sys.argv) > 1 else 12000
rng = random.Random(8)
accounts = [Account(number) for number in range(size // 20)]
refused = 0
for day in range(size):
    payer, payee = rng.sample(accounts, 2)
    amount = round(rng.uniform(1, 60), 2)
    try:
        payer.withdraw(amount)
        payee.balance += amount
    except ValueError:
        refused += 1
        print("day", day, "refused", payer.number)
print("RESULT:", refused)
