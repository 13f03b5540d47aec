/* The enums that CUDA's maths libraries share. */
#pragma once
typedef enum cudaDataType_t { CUDA_R_32F } cudaDataType, cudaDataType_t;
typedef enum libraryPropertyType_t { MAJOR_VERSION } libraryPropertyType, libraryPropertyType_t;
