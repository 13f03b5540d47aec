# SIGTRAIL_REPOSITORY is a project variable: the URL of sigtrail's repository.
interface:
  image: debian:12
  # A git baseline needs the history, its tags and the submodules' history.
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - apt-get update && apt-get install -y git
    - git clone --depth 1 "$SIGTRAIL_REPOSITORY" /opt/sigtrail
    - /opt/sigtrail/scripts/run --version
    - export PATH=/opt/sigtrail/build:$PATH Sigtrail_DIR=/opt/sigtrail/cmake
  script:
    - cmake -B build -G Ninja && cmake --build build
    - sigtrail check --report junit=sigtrail.xml --report html=sigtrail.html
  artifacts:
    when: always
    expose_as: Interface changes
    paths: [sigtrail.html]
    reports:
      junit: sigtrail.xml
