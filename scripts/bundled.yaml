# The recipe of the bundled model. scripts/bundled-data.ts makes its pairs.
extends: tcvae
vocabulary: { size: 4000, sentinels: 8 }
longestInput: 40
longestOutput: 48
data:
  - { name: "Tatoeba, by the contributors of tatoeba.org", licence: CC BY 2.0 FR }
  - { name: "CLINC150, by Larson et al. (2019)", licence: CC BY 3.0 }
  - { name: "COCO captions, by the COCO Consortium (Lin et al., 2014)", licence: CC BY 4.0 }
  - { name: "PAWS, by Google (Zhang, Baldridge and He, 2019)", licence: free for any purpose }
training:
  epochs: 3
  sampledTokens: 600
  selectBy: loss
