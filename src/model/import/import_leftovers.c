/* The parameters that no key stands for. */
#include "import/importer.h"

#include "seissol/namelist.h"
#include "text/text.h"

#include <string.h>
#include <strings.h>

/* A parameter for something that we lack. It is no omission while it has the value `off`. */
typedef struct lack {
  const char *name, *off, *reason;
} lack;

static const char moved[] = "the mesh is not moved or scaled, so it will not be where SeisSol has it";
static const char stops[] = "a run ends at end_time, which may be auto";

static const lack lacks[] = {{"BoundaryFileName", "", "there are no Dirichlet boundaries"},
                             {"LSW_healingThreshold", "-1", "slip weakening does not heal"},
                             {"etaHack", "1", "a fault's impedance is not scaled"},
                             {"ITMEnable", "0", "there are no instantaneous time mirrors"},
                             {"UseCellHomogenizedMaterial", "1", "a material is always averaged over each cell"},
                             {"cICType", "zero", "SeisSol's initial fields are not imported; see the key `initial`"},
                             {"Displacement", "0 0 0", moved},
                             {"ScalingMatrixX", "1 0 0", moved},
                             {"ScalingMatrixY", "0 1 0", moved},
                             {"ScalingMatrixZ", "0 0 1", moved},
                             {"IntegrationMask", "0 0 0 0 0 0 0 0 0",
                              "the only integral over time is displacement; add that to output.volume.variables"},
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
    "iOutputMask iOutputMaskMaterial OutputRegionBounds OutputGroups Tv nRecordPoints pickDtType "
    "printIntervalCriterion FaultOutputFlag Order Material ITMStartingTime ITMTime ITMVelocityScalingFactor "
    "ITMReflectionType FileName WavefieldVtkOrder SurfaceVtkOrder VtkOrder BC_fs BC_of BC_dr GPwise RF_output_on "
    "BackgroundType SlipRateOutputType OutputMask nOutpoints printTimeInterval printTimeInterval_sec refinement "
    "refinement_strategy PPFileName maxPickStore FaultEnergiesFromAcrossFaultVelocities RS_b RS_f0 RS_sr0 RS_muW "
    "pc_prakashLength pc_vStar TP_thermalDiffusivity TP_heatCapacity TP_undrainedTPResponse TP_IniTemp TP_IniPressure";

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

static bool is_about_faults(const node *group) {
  return strcasecmp(group->key, "DynamicRupture") == 0 || strcasecmp(group->key, "Elementwise") == 0 ||
         strcasecmp(group->key, "Pickpoint") == 0;
}

/* Ours is the exact flux, which Rusanov's approximates. */
static void remark_on_flux(importer *im, const char *name) {
  const node *flux = import_take(im, "Equations", name);
  if (flux != NULL && !same_value(flux->text, "godunov"))
    import_note(im->remarks, flux, "the flux is always Godunov's, so the results differ by the error of the mesh");
}

/* Why a parameter is an omission, or NULL if it is none. */
static const char *omission_of(const node *parameter) {
  const lack *l = find_lack(parameter->key);
  if (l == NULL) return is_needless(parameter->key) ? NULL : "nothing here stands for this parameter";
  return l->off != NULL && same_value(parameter->text, l->off) ? NULL : l->reason;
}

void import_leftovers(importer *im) {
  char unused[900] = "";
  remark_on_flux(im, "NumFlux");
  remark_on_flux(im, "NumFluxNearFault");
  for (const node *group = im->parameters->first; group != NULL; group = group->next) {
    const bool is_off = !im->has_faults && is_about_faults(group);
    if (is_off && group->count > 0) text_append(unused, sizeof unused, ", &%s", group->key);
    for (const node *n = group->first; n != NULL && !is_off; n = n->next) {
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
