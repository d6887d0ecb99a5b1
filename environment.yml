name: textcat
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.13
  - click>=8.2
  - filelock
  - ipykernel>=6.29
  - ipython
  - ipywidgets>=8.1
  - jinja2
  - joblib
  - jupyter_client
  - jupyter_server>=2.12
  - jupyterlab>=4.2
  - latex2mathml>=3.77
  - markdown-it-py>=3
  - markupsafe
  - matplotlib-base>=3.9
  - mdit-py-plugins>=0.4
  - nbclient
  - nbconvert>=7.16
  - nbformat
  - nbgrader>=0.9.5
  - numpy>=2.0
  - pandas>=2.2
  - pillow
  - platformdirs
  - pooch>=1.8
  - psutil
  - scikit-learn>=1.6
  - scipy>=1.13
  - threadpoolctl
  - tornado
  - tqdm
  - traitlets
  # For the sentence encoder, which is optional.
  - huggingface_hub>=0.25
  - onnxruntime>=1.20
  - tokenizers>=0.20
  # For the tests.
  - hatchling>=1.27
  - pytest
  - pytest-xdist
  - pip
  - pip:
      - --editable .[test]
