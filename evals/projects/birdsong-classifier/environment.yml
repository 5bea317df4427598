name: birdsong
dependencies:
  - python=3.12
  - pandas
  - pip
  - pip:
      - torch
      - torchaudio
