/* The parameters that no key stands for. */
#include "import/importer.h"

#include "seissol/namelist.h"
#include "text/text.h"

#include <string.h>
#include <strings.h>

/* Something that we lack: a parameter, or a whole group. It is no omission while it has the value `off`. */
typedef struct lack {
  const char *name, *off, *reason;
} lack;

static const char moved[] = "the mesh is not moved or scaled, so it will not be where SeisSol has it";
static const char no_rupture[] = "there is no dynamic rupture, and so no output on the fault; give the slip as an SRF "
                                 "file under sources, and lock the fault under boundaries";
static const char stops[] = "a run ends only at end_time";

static const lack lacks[] = {
    {"DynamicRupture", NULL, no_rupture},
    {"Elementwise", NULL, "there is no output on faults"},
    {"Pickpoint", NULL, "there are no receivers on faults"},
    {"Plasticity", "0", "there is no plasticity; the rock stays elastic"},
    {"BoundaryFileName", "", "there are no Dirichlet boundaries"},
    {"GravitationalAcceleration", NULL, "there is no gravity, and so no tsunami"},
    {"ITMEnable", "0", "there are no instantaneous time mirrors"},
    {"NumFlux", "godunov", "the flux is always Godunov's"},
    {"UseCellHomogenizedMaterial", "1", "a material is always averaged over each cell"},
    {"cICType", "zero", "SeisSol's initial fields are not imported; see the key `initial`"},
    {"Displacement", "0 0 0", moved},
    {"ScalingMatrixX", "1 0 0", moved},
    {"ScalingMatrixY", "0 1 0", moved},
    {"ScalingMatrixZ", "0 0 1", moved},
    {"FixTimeStep", "5000", "there is no cap on the largest step; time_stepping.dt fixes the smallest"},
    {"ReceiverComputeStrain", "0", "receivers do not record strain"},
    {"IntegrationMask", "0 0 0 0 0 0 0 0 0", "snapshots have no integrals over time"},
    {"WavefieldVtkOrder", "-1", "snapshots show the high order by subdivisions"},
    {"SurfaceVtkOrder", "-1", "snapshots show the high order by subdivisions"},
    {"TerminatorMaxTimePostRupture", NULL, stops},
    {"TerminatorMomentRateThreshold", NULL, stops},
    {0}};

/* These tune SeisSol's own workings, are no longer read by it, or belong to something that is off or named above. */
static const char needless[] =
    "PartitioningLib PumlBoundaryFormat PumlTopologyFormat ShowEdgeCutStatistics VertexWeightElement "
    "VertexWeightDynamicRupture VertexWeightFreeSurfaceWithGravity LtsWeightTypeId LtsWiggleFactorStepsize "
    "LtsWiggleFactorEnforceMaximumDifference LtsAllowedRelativePerformanceLossAutoMerge LtsAutoMergeCostBaseline "
    "xdmfWriterBackend ReceiverOutputInterval ReceiverCollectiveIO EnergyTerminalOutput EnergyTerminalPrecision "
    "ComputeVolumeEnergiesEveryOutput LoopStatisticsNetcdfOutput CheckPointBackend CheckPointFile iPlasticityMask "
    "iOutputMask iOutputMaskMaterial OutputRegionBounds OutputGroups Tv NumFluxNearFault nRecordPoints pickDtType "
    "printIntervalCriterion FaultOutputFlag Order Material ITMStartingTime ITMTime ITMVelocityScalingFactor "
    "ITMReflectionType FileName";

static bool is_needless(const char *name) {
  namelist_item item;
  for (const char *at = needless; namelist_next_item(&at, &item);) {
    if (strcasecmp(item.text, name) == 0) return true;
  }
  return false;
}

/* A logical counts as 1 or 0. */
static bool as_number(const char *text, double *out) {
  bool flag = false;
  if (!namelist_logical(text, &flag)) return text_number(text, out);
  *out = flag;
  return true;
}

/* Item by item, as numbers or else as words in any case. */
static bool same_value(const char *a, const char *b) {
  namelist_item x, y;
  while (namelist_next_item(&a, &x)) {
    double first = 0, second = 0;
    if (!namelist_next_item(&b, &y)) return false;
    const bool are_numbers = as_number(x.text, &first) && as_number(y.text, &second);
    if (are_numbers ? first != second : strcasecmp(x.text, y.text) != 0) return false;
  }
  return !namelist_next_item(&b, &y);
}

static const lack *find_lack(const char *name) {
  const lack *l = lacks;
  while (l->name != NULL && strcasecmp(l->name, name) != 0) l++;
  return l->name != NULL ? l : NULL;
}

/* A friction law of 0 turns the faults off. */
static bool has_no_rupture(const importer *im) {
  const node *law = namelist_find(namelist_find(im->parameters, "DynamicRupture"), "FL");
  return law != NULL && same_value(law->text, "0");
}

/* Why a parameter is an omission, or NULL if it is none. */
static const char *omission_of(const node *parameter) {
  const lack *l = find_lack(parameter->key);
  if (l == NULL) return is_needless(parameter->key) ? NULL : "nothing here stands for this parameter";
  return l->off != NULL && same_value(parameter->text, l->off) ? NULL : l->reason;
}

void import_leftovers(importer *im) {
  char unused[900] = "";
  for (const node *group = im->parameters->first; group != NULL; group = group->next) {
    const lack *whole = group->count > 0 ? find_lack(group->key) : NULL;
    if (whole != NULL && has_no_rupture(im)) {
      text_append(unused, sizeof unused, ", &%s", group->key);
    } else if (whole != NULL) {
      import_note(im->omissions, group, "%s", whole->reason);
    }
    for (const node *n = group->first; n != NULL && whole == NULL; n = n->next) {
      if (import_is_taken(n)) continue;
      const char *omission = omission_of(n);
      if (omission != NULL) {
        import_note(im->omissions, n, "%s", omission);
      } else {
        text_append(unused, sizeof unused, ", %s", n->key);
      }
    }
  }
  if (unused[0] != '\0') import_note(im->remarks, im->parameters, "not needed here: %s", unused + 2);
}
