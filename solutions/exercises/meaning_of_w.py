"""Lesson 01: what the weight says about houses."""

from solutions.declare import Option, Question

DECLARATION = Question(
    "Sizes are in thousands of square feet and prices in thousands of dollars. "
    "What does $w = 250$ say?",
    (
        Option(
            "A typical house costs \\$250,000.",
            "That is a price, and `w` is a rate: it is multiplied by a size to give a price.",
            "weight-as-price",
        ),
        Option(
            "Each extra square foot adds \\$250 to the predicted price.",
            "250 thousand dollars per thousand square feet is 250 dollars per square foot.",
        ),
        Option(
            "Each extra square foot adds \\$250,000 to the predicted price.",
            "The prices are in thousands, and so are the sizes. How big is one unit of x?",
            "units-of-weight",
        ),
    ),
)
