repo:
  namespace: simwarp
