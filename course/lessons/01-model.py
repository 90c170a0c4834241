# %% [markdown]
# # 1. What is a house worth?
#
# King County recorded «21,613 := len(size)» sales.

# %% locked="setup"
import numpy as np

from fitline import check, houses, ready

# %%
size = houses("sqft_living") / 1000
price = houses("price") / 1000
print(len(size), "houses")
#> 21613 houses

# %% [markdown]
# ## Exercise: `predict`

# %% exercise="predict"

# %%
if ready("predict"):
    print(predict(size[:3], 250, 20))
#> [315.  662.5 212.5]

# %% question="meaning_of_w"

# %% [markdown] written="written_limits"
# **In your own words.** What does a line leave out?
