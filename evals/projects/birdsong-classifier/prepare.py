import pandas as pd

pd.read_csv("surveys.csv").dropna().to_parquet("labels.parquet")
