c_compiler: [gcc]
c_compiler_version: [16]
python: ["3.12"]
