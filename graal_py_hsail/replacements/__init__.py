"""HSAILMathSubstitutions, and the math library that they lead to."""
