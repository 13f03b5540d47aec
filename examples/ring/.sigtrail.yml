package: ring
inputs: [ring.h, build/libring.so]
baseline: baseline.sigtrail
fail-on: api
accept:
