name: nyala-notebooks
channels:
  - conda-forge
dependencies:
  - pyspark=4.1
  - pandas<3
  - matplotlib-base
  - ipykernel
  - nbconvert-core
  - jupyterlab
