# The bundled model's first stage. docs/bundled-model.md gives the commands that use it.
extends: scsved-t5
language: en
training: { epochs: 2 }
refinement: null
data:
  - { name: "Model-written groups, in data/ of the repository", licence: MIT }
  - { name: "Tatoeba, by the contributors of tatoeba.org", licence: CC BY 2.0 FR }
  - { name: "CLINC150 (Larson et al., 2019)", licence: CC BY 3.0 }
  - { name: "PAWS (Zhang, Baldridge and He, 2019)", licence: "free for any purpose" }
  - { name: "COCO captions (Lin et al., 2014)", licence: CC BY 4.0 }
  - { name: "The weights of t5-small (Raffel et al., 2020)", licence: Apache 2.0 }
